// A far-away network, on loopback.

import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Passes bytes on in order, after half of `roundTripMs` and up to half of `jitterMs`. Both may be changed. */
export async function delayingProxy(t, address, roundTripMs, jitterMs = 0) {
  const proxy = { roundTripMs, jitterMs, bytesDown: 0, stall: (ms) => (stalledUntil = performance.now() + ms) };
  const sockets = new Set();
  let stalledUntil = 0;
  const pass = (from, to, count) => {
    let queue = Promise.resolve();
    const later = (work) => {
      const due = performance.now() + (proxy.roundTripMs + Math.random() * proxy.jitterMs) / 2;
      const wait = () => Math.max(due, stalledUntil) - performance.now();
      queue = queue.then(async () => {
        while (wait() > 0) await new Promise((done) => setTimeout(done, Math.min(wait(), 50)));
        work();
      });
    };
    sockets.add(from.setNoDelay());
    from.on("data", (bytes) => later(() => (count(bytes.length), to.write(bytes))));
    from.on("close", () => later(() => to.end())).on("error", () => {});
  };
  const server = createServer((page) => {
    const far = connect(new URL(address).port, "127.0.0.1");
    pass(page, far, () => {});
    pass(far, page, (bytes) => (proxy.bytesDown += bytes));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => (server.close(), sockets.forEach((it) => it.destroy())));
  return Object.assign(proxy, { address: `http://127.0.0.1:${server.address().port}/` });
}
