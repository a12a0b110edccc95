// As export_host.py, for onnxruntime-web. It runs in a copy of examples/javascript.

import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { env } from "onnxruntime-web";
import { Summarizer } from "./nsum.js";

const peakMegabytes = () => {
  if (process.platform !== "linux") return null;
  return readFileSync("/proc/self/status", "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024;
};

async function bestSeconds(call, repeats) {
  let best = Infinity;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = performance.now();
    await call();
    best = Math.min(best, performance.now() - start);
  }
  return best / 1000;
}

env.wasm.numThreads = 1;
const job = await json(process.stdin);
const [before, start] = [peakMegabytes(), performance.now()];
const summarizer = await Summarizer.load(readFileSync(process.argv[2]));
const results = { load: (performance.now() - start) / 1000, runtime_memory: before, documents: [] };
const run = (call) => (job.repeats ? bestSeconds(call, job.repeats) : call());
for (const { texts, roles, text, words } of job.documents) {
  const segments = texts.map((text, index) => ({ text: summarizer.splitter.clean(text), role: roles[index] }));
  results.documents.push({
    inputs: job.inputs && summarizer.splitter.encode(segments),
    counts: job.inputs && segments.map(({ text }) => summarizer.splitter.countWords(text)),
    probabilities: await run(async () => Array.from(await summarizer.score(segments))),
    summary: await run(async () => (await summarizer.summarize(text, words)).map(({ text }) => text)),
  });
}
console.log(JSON.stringify({ ...results, memory: peakMegabytes() }));
