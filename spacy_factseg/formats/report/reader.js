// The open decision: its text in sections, the strip of probabilities and the selected sentence.
const LINE_BREAK = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;

// For display only: no empty lines, which pages saved from the web are full of.
function legible(passage) {
  return passage
    .replace(LINE_BREAK, "\n")
    .replace(/\s+/g, (gap) => (gap.includes("\n") ? "\n" : gap));
}

class Reader {
  #sentences = [];
  #sections = new Map();
  #bounds = null;
  decision = null;
  selected = null;

  constructor(nudge) {
    for (const [boundary, label] of [...SECTIONS, "OTHER"].entries()) {
      const title = element("h3", {}, element("span"));
      const section = element(
        "section",
        { className: label },
        title,
        element("div", { className: "prose", lang: "" }),
      );
      this.#sections.set(label, section);
      byId("text").append(section);
      if (label === "HEADER" || label === "OTHER") continue;
      for (const [step, className, arrow] of [
        [-1, "earlier", "↑"],
        [1, "later", "↓"],
      ]) {
        const button = element("button", { className }, arrow);
        onPress(button, () => this.#holdingStill(title, () => nudge(boundary, step)));
        title.append(button);
      }
    }
  }

  open(decision, bounds) {
    if (byId("text").contains(document.activeElement)) this.focus();
    this.decision = decision;
    this.selected = null;
    byId("name").textContent = decision.id;
    fill(
      byId("fields"),
      decision.fields.map(([name, value]) =>
        element("div", {}, element("dt", {}, name), element("dd", {}, value)),
      ),
    );
    this.#sentences = decision.starts.map((_, n) => {
      const text = legible(decision.passages[n]).trimStart();
      const className = text.endsWith("\n") ? "sentence ends-paragraph" : "sentence";
      const sentence = element("span", { className, tabIndex: -1 }, text);
      sentence.dataset.number = n;
      return sentence;
    });
    for (const [className, runs] of [
      ["resumed", decision.resumed],
      ["fact", decision.runs],
    ]) {
      for (const sentence of runs.flatMap((run) => this.#sentences.slice(...run)))
        sentence.classList.add(className);
    }
    for (const [n, [from, to, role]] of decision.roles.entries()) {
      if (from < to && role !== decision.roles[n - 1]?.[2])
        this.#sentences[from].dataset.role = role;
    }
    for (const section of this.#sections.values()) section.lastChild.replaceChildren();
    this.show(bounds);
    byId("scroller").scrollTop = 0;
    byId("text")
      .querySelector(".FACTS:not([hidden]), .OTHER .fact")
      ?.scrollIntoView({ block: "start" });
    if (this.#sentences.length) this.#sentences[this.#entry].tabIndex = 0;
  }

  show(bounds) {
    this.#bounds = bounds;
    const parts = bounds
      ? sectionsOf(bounds)
      : [{ label: "OTHER", from: 0, to: this.#sentences.length }];
    const focused = document.activeElement;
    for (const { label, from, to } of parts)
      this.#gather(this.#sections.get(label).lastChild, from, to);
    for (const [label, section] of this.#sections) {
      section.hidden = !parts.some((part) => part.label === label);
      section.firstChild.firstChild.textContent = words[label];
      for (const button of section.firstChild.querySelectorAll("button")) {
        button.ariaLabel = button.title = words[button.className](words[label]);
      }
    }
    if (focused.matches(".sentence")) focused.focus({ preventScroll: true });
    else if (focused.closest("section[hidden]")) this.focus();
    const runs = bounds
      ? []
      : this.decision.runs.map(([from, to]) => ({ label: "FACTS", from, to }));
    this.#drawStrip([...parts, ...runs]);
    this.#describeSelection();
  }

  select(number) {
    if (!this.#sentences[number]) return;
    const previous = this.#sentences[this.selected] ?? byId("text").querySelector('[tabindex="0"]');
    previous.classList.remove("selected");
    previous.tabIndex = -1;
    this.selected = number;
    const sentence = this.#sentences[number];
    sentence.classList.add("selected");
    sentence.tabIndex = 0;
    sentence.focus({ preventScroll: true });
    this.#describeSelection();
  }

  reveal(number, block) {
    this.select(number);
    this.#sentences[number]?.scrollIntoView({ block });
  }

  step(by) {
    if (this.selected === null) this.reveal(this.#entry, "center");
    else this.reveal(this.selected + by, "nearest");
  }

  focus() {
    byId("scroller").focus({ preventScroll: true });
  }

  // The keyboard enters the text at the boundary most often wrong.
  get #entry() {
    return (factRuns(this.decision, this.#bounds).at(-1)?.[1] ?? 1) - 1;
  }

  // Only the sentences that change section are moved.
  #gather(prose, from, to) {
    const arriving = this.#sentences
      .slice(from, to)
      .filter((sentence) => sentence.parentNode !== prose);
    const first = prose.firstChild;
    for (const sentence of arriving) {
      const precedes = first && Number(sentence.dataset.number) < Number(first.dataset.number);
      prose.insertBefore(sentence, precedes ? first : null);
    }
  }

  // The arrow stays under the pointer, ready for another click.
  #holdingStill(title, change) {
    const top = title.getBoundingClientRect().top;
    change();
    if (!title.parentNode.hidden)
      byId("scroller").scrollTop += title.getBoundingClientRect().top - top;
  }

  #drawStrip(parts) {
    const { probabilities } = this.decision;
    const width = probabilities.length > 200 ? 1 : 0.86;
    const shapes = parts.flatMap(({ label, from, to }) => {
      const bars = probabilities
        .slice(from, to)
        .map((p, n) => `M${from + n},100v${-2 - 98 * p}h${width}V100z`);
      return [
        shape("rect", { class: label, x: from, width: to - from, height: 100 }),
        shape("path", { class: label, d: bars.join("") }),
      ];
    });
    byId("strip").setAttribute("viewBox", `0 0 ${probabilities.length || 1} 100`);
    byId("strip").replaceChildren(...shapes, shape("rect", { id: "cursor", height: 100 }));
    const keys = [...new Set(parts.map(({ label }) => label))].map((label) =>
      element("span", { className: label }, words[label]),
    );
    if (byId("text").querySelector(".ANALYSIS .resumed"))
      keys.push(element("span", { className: "resumed" }, words.resumed));
    fill(byId("legend"), keys);
  }

  #describeSelection() {
    const number = this.selected;
    const chosen = number !== null;
    byId("selection").textContent = chosen
      ? words.sentence(number + 1, percent(this.decision.probabilities[number]))
      : words.hint;
    for (const button of byId("boundaries").querySelectorAll("button")) enable(button, chosen);
    byId("cursor").setAttribute("x", number ?? 0);
    byId("cursor").setAttribute("width", chosen ? 1 : 0);
  }
}
