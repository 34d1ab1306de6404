/** The value of one series, written as the server writes it. One that is not there yet is 0. */
export async function metric(api, series) {
  const line = (await api.get('/api/metrics')).split('\n').find((line) => line.startsWith(`${series} `));
  return Number(line?.slice(series.length) ?? 0);
}
