-- Posts the lines of a file in turn. Prints the requests a second, and how many did not end with status 200.
local requests, sent, threads = {}, 0, {}
failed = 0

function setup(thread) table.insert(threads, thread) end

function init(args)
  for body in io.lines(args[1]) do table.insert(requests, wrk.format("POST", nil, nil, body)) end
end

function request()
  sent = sent % #requests + 1
  return requests[sent]
end

function response(status)
  if status ~= 200 then failed = failed + 1 end
end

function done(summary)
  local errors = summary.errors
  local failures = threads[1]:get("failed") + errors.connect + errors.read + errors.write + errors.timeout
  print(string.format('{"rate":%f,"failures":%d}', summary.requests / summary.duration * 1e6, failures))
end
