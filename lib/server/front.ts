/** The front process answers single decisions and the probes itself, so that no long work can hold them up. */
import type { RequestListener } from 'node:http';
import { LIMITS } from '../model/limits';
import type { Environment } from '../model/values';
import type { Observer } from '../operations/observer';
import { proxiesIn, setAddress } from './address';
import { setSecurityHeaders } from './headers';
import { CHECK_ROUTE } from './rest/routes/check';
import { HEALTH, METRICS, READY } from './rest/routes/operations';
import { type Endpoint, hasRoute, listenerOf, pathOf, routerOf } from './router';
import type { Supervisor } from './worker/supervisor';

export function frontListener(worker: Supervisor, observer: Observer, env: Environment): RequestListener {
  const proxies = proxiesIn(env);
  const ready: Endpoint = { ...READY, run: (...call) => worker.requireConnected().then(() => READY.run(...call)) };
  const router = routerOf([CHECK_ROUTE, HEALTH, ready, METRICS]);
  const answer = listenerOf(router, true);
  return (request, response) => {
    const { method = '', url = '', headers } = request;
    const note = observer.observe(request, response);
    setSecurityHeaders(request, response, env);
    const isSmall = !headers['transfer-encoding'] && Number(headers['content-length'] ?? 0) <= LIMITS.smallBodyBytes;
    if (isSmall && url.startsWith('/api/') && hasRoute(router, method === 'HEAD' ? 'GET' : method, pathOf(url))) {
      return answer(request, response, (fields) => Object.assign(note, fields));
    }
    setAddress(request, proxies);
    void worker.forward(request, response, note);
  };
}
