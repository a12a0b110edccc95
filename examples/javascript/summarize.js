// node summarize.js MODEL.onnx TEXT_FILE [WORDS]

import { readFile } from "node:fs/promises";
import { env } from "onnxruntime-web";
import { Summarizer } from "./nsum.js";

const [model, file, words = "100"] = process.argv.slice(2);
if (!file || !(Number(words) >= 1)) {
  console.error("usage: node summarize.js MODEL.onnx TEXT_FILE [WORDS]");
  process.exit(2);
}
env.wasm.numThreads = 1;
const summarizer = await Summarizer.load(await readFile(model));
for (const { text } of await summarizer.summarize(await readFile(file, "utf8"), Number(words))) console.log(text);
