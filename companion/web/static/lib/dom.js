// Screens describe themselves with `h`, and `draw` changes only what differs, so focus and a finger on a
// button survive each update. Strings only ever become text nodes: nothing here parses markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
const drawn = new WeakMap();

/** `h("button.big", {onclick}, "Start")`. The attributes are optional; a changed `key` makes a new element. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const given = rest[0]?.constructor === Object ? rest.shift() : {};
  const names = [...classes, ...Object.keys(given.class ?? {}).filter((name) => given.class[name])];
  return new Sketch(tag, { ...given, class: names.join(" ") || null }, flatten(rest));
}

class Sketch {
  constructor(tag, { key, style = {}, ...attributes }, children) {
    Object.assign(this, { tag, key, style, attributes, children });
  }
}

function flatten(children) {
  return children
    .flat(Infinity)
    .map((child) => (child instanceof Sketch || typeof child === "string" ? child : textOf(child)));
}

// A child that is left out keeps its place as empty text, so that its later siblings are not remade.
const textOf = (value) => (typeof value === "number" ? String(value) : "");

export function draw(parent, ...children) {
  const sketches = flatten(children);
  while (parent.childNodes.length > sketches.length) parent.lastChild.remove();
  sketches.forEach((sketch, index) => {
    const old = parent.childNodes[index];
    const node = old && fits(old, sketch) ? old : create(sketch, parent);
    update(node, sketch);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
}

function fits(node, sketch) {
  if (typeof sketch === "string") return node.nodeType === Node.TEXT_NODE;
  const before = drawn.get(node);
  return before?.tag === sketch.tag && before.key === sketch.key;
}

function create(sketch, parent) {
  if (typeof sketch === "string") return document.createTextNode("");
  const isSvg = sketch.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, sketch.tag) : document.createElement(sketch.tag);
}

function update(node, sketch) {
  if (typeof sketch === "string") {
    if (node.data !== sketch) node.data = sketch;
    return;
  }
  const before = drawn.get(node) ?? new Sketch(sketch.tag, {}, []);
  drawn.set(node, sketch);
  // A custom element fills itself, and is described with no children.
  if (sketch.children.length || before.children.length) draw(node, sketch.children);
  for (const name in { ...before.style, ...sketch.style }) node.style.setProperty(name, sketch.style[name] ?? "");
  for (const name in { ...before.attributes, ...sketch.attributes }) {
    const value = sketch.attributes[name];
    // A field that nobody is typing in shows the described value, whatever was typed there before.
    const strayed = PROPERTIES.has(name) && node !== document.activeElement && node[name] !== value;
    if (strayed || before.attributes[name] !== value) set(node, name, value);
  }
}

function set(node, name, value) {
  if (name.startsWith("on") || PROPERTIES.has(name)) {
    if (node[name] !== value) node[name] = value ?? null;
  } else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value);
}
