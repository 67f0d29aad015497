// The open decision: its text in sections, and the selected sentence.
const REMOVABLE_SECTIONS = [...RARE_SECTIONS, "ANNEX"];

class Reader {
  #reviews;
  #nodes = [];
  #sections = new Map();
  matches = new Matches();
  query = new Query("", false, "");
  decision = null;
  selected = null;

  constructor(reviews, nudge) {
    this.#reviews = reviews;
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
      for (const [step, className, sign] of [
        ...(REMOVABLE_SECTIONS.includes(label) ? [[Infinity, "remove", "×"]] : []),
        [-1, "earlier", "↑"],
        [1, "later", "↓"],
      ]) {
        const button = element("button", { className }, sign);
        onPress(button, () => this.#holdingStill(title, () => nudge(boundary, step)));
        title.append(button);
      }
    }
  }

  open(decision) {
    this.decision = decision;
    this.#nodes = [];
    byId("name").textContent = byId("name").title = titleOf(decision);
    this.show();
    byId("scroller").scrollTop = 0;
    if (this.matches.go(0) || this.query.role) return;
    const first = (selector) => byId("text").querySelector(selector);
    (first(".disputed") ?? first(".FACTS:not([hidden]), .fact"))?.scrollIntoView();
  }

  show() {
    const { decision, query } = this;
    const [labels, review] = [this.#reviews.labels(decision), this.#reviews.of(decision)];
    for (const cuts of [labels, ...review.rivals]) decision.cutAlong(cuts);
    if (!this.#nodes.length || this.#nodes.length !== decision.sentences.length) this.#rebuild();
    dress(this.#nodes, decision, labels, review, query.role);
    const parts = labels.sections.length
      ? partsOf(boundsOf(decision, labels))
      : [{ label: "OTHER", from: 0, to: this.#nodes.length }];
    this.#arrange(parts);
    const runs = (labels.sections.length ? [] : labels.facts).map((run) => ({
      label: "FACTS",
      ...decision.sentencesIn(run),
    }));
    strip.draw(decision, [...parts, ...runs]);
    strip.tick("dispute-ticks", this.#numbers(".disputed"));
    this.matches.mark(this.#nodes, decision, labels, query);
    fill(
      byId("fields"),
      decision.fields.map(([name, value]) =>
        element("div", {}, element("dt", {}, fieldName(name)), element("dd", {}, value)),
      ),
    );
    this.#describeSelection();
  }

  select(number) {
    const node = this.#nodes[number];
    if (!node) return;
    const previous = byId("text").querySelector('[tabindex="0"]');
    previous.classList.remove("selected");
    previous.tabIndex = -1;
    this.selected = number;
    node.classList.add("selected");
    node.tabIndex = 0;
    node.focus({ preventScroll: true });
    this.#describeSelection();
  }

  reveal(number, block) {
    this.select(number);
    this.#nodes[number]?.scrollIntoView({ block });
  }

  step(by) {
    const shown = this.#numbers(":not(.filtered)");
    if (this.selected === null)
      this.reveal(shown.findLast((n) => n <= this.#entry) ?? shown[0], "center");
    else if (by > 0) this.reveal(shown.find((n) => n > this.selected), "nearest");
    else this.reveal(shown.findLast((n) => n < this.selected), "nearest");
  }

  nextDispute() {
    const starts = this.#numbers('.disputed:not([data-tag=""])');
    this.reveal(starts.find((n) => n > (this.selected ?? -1)) ?? starts[0], "center");
  }

  focus() {
    byId("scroller").focus({ preventScroll: true });
  }

  #numbers(selector) {
    return [...this.#nodes.keys()].filter((n) => this.#nodes[n].matches(selector));
  }

  // The keyboard enters the text at the boundary most often wrong.
  get #entry() {
    const last = this.#reviews.labels(this.decision).facts.at(-1);
    return last ? Math.max(this.decision.sentencesIn(last).to - 1, 0) : 0;
  }

  #rebuild() {
    if (byId("text").contains(document.activeElement)) this.focus();
    for (const section of this.#sections.values()) section.lastChild.replaceChildren();
    this.#nodes = sentenceNodes(this.decision);
    this.selected = null;
    if (this.#nodes.length) this.#nodes[this.#entry].tabIndex = 0;
  }

  #arrange(parts) {
    const focused = document.activeElement;
    for (const { label, from, to } of parts)
      this.#gather(this.#sections.get(label).lastChild, from, to);
    for (const [label, section] of this.#sections) {
      section.hidden = !section.querySelector(".sentence");
      section.firstChild.firstChild.textContent = words[label];
      for (const button of section.firstChild.querySelectorAll("button")) {
        button.ariaLabel = button.title = words[button.className](words[label]);
      }
    }
    byId("roleless").hidden = !this.query.role || this.#numbers(":not(.filtered)").length > 0;
    if (focused.matches(".sentence")) focused.focus({ preventScroll: true });
    else if (focused.closest("section[hidden]")) this.focus();
  }

  // Only the sentences that change section are moved.
  #gather(prose, from, to) {
    const arriving = this.#nodes.slice(from, to).filter((node) => node.parentNode !== prose);
    const first = prose.firstChild;
    for (const node of arriving) {
      const precedes = first && Number(node.dataset.number) < Number(first.dataset.number);
      prose.insertBefore(node, precedes ? first : null);
    }
  }

  // The arrow stays under the pointer, ready for another click.
  #holdingStill(title, change) {
    const top = title.getBoundingClientRect().top;
    change();
    if (!title.parentNode.hidden)
      byId("scroller").scrollTop += title.getBoundingClientRect().top - top;
  }

  #describeSelection() {
    const number = this.selected;
    const chosen = number !== null;
    byId("selection").textContent = chosen
      ? words.sentence(number + 1, percent(this.decision.sentences[number][2]))
      : words.hint;
    for (const button of document.querySelectorAll(".palette button")) enable(button, chosen);
    for (const button of byId("roles").children)
      button.ariaPressed = String(button.dataset.role === this.#nodes[number]?.dataset.role);
    strip.point(number);
  }
}
