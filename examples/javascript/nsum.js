// Summarizes raw text with an exported nsum model. It uses nothing from Node, so it can go into a web page.

import { InferenceSession, Tensor } from "onnxruntime-web";
import { Splitter } from "./words.js";

const [CONTINUES, OPENS_PARAGRAPH, HEADING] = [0, 1, 2];
const ENDS_IN_ABBREVIATION = /(?:^|[\s.(])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Jr|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|vs)\.\s*$/u;

export class Summarizer {
  /** `bytes` is the ONNX file as a Uint8Array. */
  static async load(bytes, language = "en") {
    const summarizer = new Summarizer();
    summarizer.session = await InferenceSession.create(bytes);
    summarizer.splitter = new Splitter(readMetadata(bytes));
    summarizer.segmenter = new Intl.Segmenter(language, { granularity: "sentence" });
    return summarizer;
  }

  /** The likeliest sentences that fit into `words`, in order, each { text, probability }. A line is a paragraph. */
  async summarize(text, words) {
    const segments = this.split(text);
    const probabilities = await this.score(segments);
    const sentences = segments.filter(({ role }) => role !== HEADING);
    const ranked = sentences.map(({ text }, index) => ({ text, index, probability: probabilities[index] }));
    const chosen = new Map();
    for (const sentence of ranked.sort((a, b) => b.probability - a.probability)) {
      const size = this.splitter.countWords(sentence.text);
      if (size > words || chosen.has(sentence.text)) continue;
      chosen.set(sentence.text, sentence);
      words -= size;
    }
    return [...chosen.values()].sort((a, b) => a.index - b.index);
  }

  /** One probability for each segment { text, role } that is not a heading. */
  async score(segments) {
    const { marks, ...others } = this.splitter.encode(segments);
    const inputs = { marks: new Tensor("int32", new Int32Array(marks.flat()), [marks.length, 4]) };
    for (const [name, values] of Object.entries(others)) inputs[name] = new Tensor("int32", new Int32Array(values));
    return (await this.session.run(inputs)).probabilities.data;
  }

  split(text) {
    const lines = text.normalize("NFC").split(/[\r\n]+/).map((line) => this.splitter.clean(line)).filter(Boolean);
    const isHeading = (line) => line.length <= 100 && /[\p{L}\p{N}]$/u.test(line);
    const hasProse = !lines.every(isHeading);
    return lines.flatMap((line) => {
      if (hasProse && isHeading(line)) return [{ text: line, role: HEADING }];
      const sentences = [];
      for (const { segment } of this.segmenter.segment(line)) {
        // Intl.Segmenter also breaks after "Dr."
        const unfinished = sentences.length && ENDS_IN_ABBREVIATION.test(sentences.at(-1).slice(-12));
        sentences.push(unfinished ? sentences.pop() + segment : segment);
      }
      return sentences.map((text, index) => ({ text: text.trim(), role: index ? CONTINUES : OPENS_PARAGRAPH }));
    });
  }
}

/** onnxruntime-web does not expose a model's metadata, which is field 14 of the protocol buffer. */
export function readMetadata(bytes) {
  const entries = [...fields(bytes)].filter(([number]) => number === 14);
  const decoder = new TextDecoder();
  return Object.fromEntries(entries.map(([, entry]) => [...fields(entry)].map(([, text]) => decoder.decode(text))));
}

function* fields(bytes) {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) value += ((byte = bytes[at++]) & 127) * scale;
    return value;
  };
  while (at < bytes.length) {
    const [tag, size] = [varint(), varint()];
    if ((tag & 7) === 2) yield [tag >> 3, bytes.subarray(at, (at += size))];
  }
}
