// The matches of the search in the open decision. A phrase may run over several sentences.
class Matches {
  #found = []; // the <mark>s of each match
  #current = 0;
  #searching = false;

  // `nodes` has an element for each sentence.
  mark(nodes, decision, labels, query) {
    for (const node of new Set(this.#found.flat().map((mark) => mark.parentNode)))
      node.replaceChildren(node.textContent);
    this.#searching = !query.isEmpty;
    this.#found = (this.#searching ? query.scope(decision, labels) : []).flatMap((range) => {
      const { from, to } = decision.sentencesIn(range);
      return this.#markRun(nodes.slice(from, to), query);
    });
    const numbers = this.#found.map(([mark]) => Number(mark.parentNode.dataset.number));
    strip.tick("match-ticks", numbers);
    this.#choose(Math.min(this.#current, this.#found.length - 1));
  }

  // Counts from the end if negative. Tells whether there is such a match.
  go(number) {
    const marks = this.#found.at(number);
    if (!marks) return false;
    this.#choose(this.#found.indexOf(marks));
    marks[0].scrollIntoView({ block: "center" });
    return true;
  }

  step(by) {
    return this.#current + by >= 0 && this.go(this.#current + by);
  }

  #choose(number) {
    for (const mark of this.#found[this.#current] ?? []) mark.className = "";
    this.#current = Math.max(number, 0);
    for (const mark of this.#found[this.#current] ?? []) mark.className = "current";
    byId("matches").hidden = !this.#searching;
    byId("match-count").textContent = this.#found.length
      ? words.match(this.#current + 1, this.#found.length)
      : words.noMatch;
  }

  #markRun(nodes, query) {
    const texts = nodes.map((node) => node.textContent);
    const stretches = query.stretches(texts.join(""));
    const found = stretches.map(() => []);
    let end = 0;
    for (const [n, text] of texts.entries()) {
      const start = end;
      end += text.length;
      const first = indexAfter(stretches, start);
      const inside = stretches
        .slice(first, firstPassing(stretches, ([from]) => from >= end))
        .map(([from, to]) => [Math.max(from - start, 0), to - start]);
      if (!inside.length) continue;
      fill(nodes[n], marked(text, inside));
      for (const [m, mark] of [...nodes[n].children].entries()) found[first + m].push(mark);
    }
    return found;
  }
}
