// A decision, as description.py wrote it. Its sentences are ranges, labelled with a probability.
class Decision {
  // Offsets count characters as Python does. JavaScript counts these ones twice.
  #wide;

  constructor(description) {
    Object.assign(this, description);
    const pairs = this.text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g);
    this.#wide = Array.from(pairs, ({ index }, n) => index - n);
    this.length = this.text.length - this.#wide.length;
    this.model = tidiedLabels(this, this.model);
  }

  slice(start, end) {
    const index = (offset) => offset + firstPassing(this.#wide, (wide) => wide >= offset);
    return this.text.slice(index(start), index(end));
  }

  // The range from sentence `from` up to sentence `to`.
  rangeOf(from, to) {
    return [this.sentences[from][0], this.sentences[to - 1][1]];
  }

  sentencesIn([start, end]) {
    const to = firstPassing(this.sentences, ([from]) => from >= end);
    return { from: indexAfter(this.sentences, start), to };
  }

  // A correction made under another model may cut a sentence in two. It is shown as it was made.
  cutAlong(labels) {
    const ends = ([start, end]) => [start, end];
    for (const offset of Object.values(labels).flatMap((ranges) => ranges.flatMap(ends))) {
      const n = indexAfter(this.sentences, offset);
      const [start, end, probability] = this.sentences[n] ?? [Infinity];
      if (offset <= start) continue;
      const halves = trimmed(this, [
        [start, offset, probability],
        [offset, end, probability],
      ]);
      if (halves.length === 2) this.sentences.splice(n, 1, ...halves);
    }
  }
}
