const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes. Nothing in this page parses markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function shape(tag, attributes) {
  const node = document.createElementNS(byId("strip").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// replaceChildren(...nodes) overflows the stack on a very long list.
function fill(parent, nodes) {
  const fragment = new DocumentFragment();
  for (const node of nodes) fragment.append(node);
  parent.replaceChildren(fragment);
}

// Unlike `disabled`, this leaves the keyboard focus where it is.
function enable(button, enabled) {
  button.ariaDisabled = String(!enabled);
}

function onPress(button, action) {
  button.addEventListener("click", () => button.ariaDisabled === "true" || action());
}

// The text, with a <mark> around each of these stretches of it.
function marked(text, stretches) {
  const nodes = stretches.flatMap(([start, end], n) => [
    text.slice(stretches[n - 1]?.[1] ?? 0, start),
    element("mark", {}, text.slice(start, end)),
  ]);
  return [...nodes, text.slice(stretches.at(-1)?.[1] ?? 0)];
}
