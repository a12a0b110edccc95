// nsum's word splitting, driven by the tables in an exported ONNX file. docs/export.md specifies it.

const [GAP, LETTER, ALONE, SPACE, DROPPED] = [0, 1, 2, 3, 4];
const MARKER = "\n";

export class Splitter {
  /** `metadata` is the file's: { splitting, vocabulary }. */
  constructor(metadata) {
    this.rules = JSON.parse(metadata.splitting);
    if (this.rules.format_version !== 1) throw new Error("this model needs a newer words.js");
    this.ranges = this.rules.characters.map(([start, kind, shift, mark, counted]) => ({ start, kind, shift, mark, counted }));
    this.ascii = Array.from({ length: 128 }, (_, code) => this.#search(code));
    this.rows = new Map();
    let row = this.rules.first_word_row - 1;
    this.#eachWord(metadata.vocabulary, (hash) => this.rows.set(hash, row++));
  }

  /** Turns white space into spaces, drops invisible characters and trims. */
  clean(text) {
    const kept = text.replace(/[^ -~]/gu, (character) => {
      const { kind } = this.#range(character.codePointAt(0));
      return kind === DROPPED ? "" : kind === SPACE || character === MARKER ? " " : character;
    });
    return kept.trim();
  }

  /** The model's inputs for segments, each { text, role }, whose texts are clean and not blank. */
  encode(segments) {
    const inputs = { ids: [], stems: [], word_bounds: [0], roles: [], marks: [] };
    for (const { text, role } of segments) {
      const marks = this.#eachWord(text, (hash, stem, span) => {
        inputs.ids.push(this.rows.get(hash) ?? Math.min(span, this.rules.unknown_rows - 1));
        inputs.stems.push(stem);
      });
      inputs.word_bounds.push(inputs.ids.length);
      inputs.roles.push(role);
      inputs.marks.push(marks);
    }
    return inputs;
  }

  /** Counts the words of a clean text as a budget does: by spaces, and by character in Chinese and Japanese. */
  countWords(text) {
    let count = 0;
    let inWord = false;
    for (const character of text) {
      const { counted } = this.#range(character.codePointAt(0));
      if (counted || (character !== " " && !inWord)) count++;
      inWord = !counted && character !== " ";
    }
    return count;
  }

  /** Calls `visit(hash, stem, span)` for the marker and then each word. Returns the count of each mark. */
  #eachWord(text, visit) {
    const { multiplier, stem_length } = this.rules;
    let hash = Math.imul(MARKER.charCodeAt(0), multiplier);
    let [stem, power, span, previous] = [hash, 0, 1, ALONE];
    const marks = [0, 0, 0, 0];
    for (let index = 0; index < text.length; index++) {
      const code = text.codePointAt(index);
      if (code > 0xffff) index++;
      const { kind, shift, mark } = this.#range(code);
      if (kind === ALONE || (kind === LETTER && previous !== LETTER)) {
        visit(hash, stem, span);
        hash = span = 0;
        power = 1;
      }
      if (kind !== GAP) {
        power = Math.imul(power, multiplier);
        hash = (hash + Math.imul(code + shift, power)) | 0;
        if (span < stem_length) stem = hash;
      }
      if (mark >= 0) marks[mark]++;
      previous = kind;
      span++;
    }
    visit(hash, stem, span);
    return marks;
  }

  #range(code) {
    return code < 128 ? this.ascii[code] : this.#search(code);
  }

  #search(code) {
    let [low, high] = [0, this.ranges.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.ranges[middle].start <= code) low = middle;
      else high = middle;
    }
    return this.ranges[low];
  }
}
