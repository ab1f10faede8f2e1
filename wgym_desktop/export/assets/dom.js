// Making elements. Text only ever becomes a text node, so nothing in a run can be markup.

function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".").filter(Boolean);
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function svg(tag, attributes = {}) {
  return set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

function button(text, pressed, hint) {
  const node = el("button", text);
  node.onclick = pressed;
  node.onmousedown = (event) => event.preventDefault(); // A click leaves the focus alone, so Space still plays.
  return hint ? set(node, { title: hint }) : node;
}

/** A line of diagnosis/words.py. */
function line([text, role, tone, standing, marked]) {
  const part = (...ends) => [...text].slice(...ends).join("");
  const node = el(`p.${role}.${tone}`, marked ? [part(0, marked[0]), el("mark", part(...marked)), part(marked[1])] : text);
  if (standing) {
    const [symbol, colour] = LOOKS[standing];
    node.prepend(set(el(`span.symbol.${colour}`, symbol), { role: "img", "aria-label": standing }));
  }
  return node;
}

/** Leaves it alone if `data` is as it was, so that a selection or the focus survives a live update. */
function fill(node, data, make) {
  const version = JSON.stringify(data);
  if (node.version !== version) node.replaceChildren(...[make(data)].flat(2).filter(Boolean));
  node.version = version;
}

/** A shape of model/marks.py. */
function shape(mark) {
  const paint = { fill: mark.fill ?? "none", stroke: mark.stroke ?? "none", "stroke-width": mark.width ?? 0 };
  const [x, y, right, bottom] = mark.centre ?? mark.area ?? [];
  switch (mark.kind) {
    case "circle":
      return svg("circle", { cx: x, cy: y, r: mark.radius, ...paint });
    case "box":
      return svg("rect", { x, y, width: right - x, height: bottom - y, rx: mark.radius, ...paint });
    case "label": {
      const text = svg("text", { x, y, "font-size": mark.size, "font-weight": mark.bold ? 700 : 400, ...paint });
      text.textContent = mark.text;
      return text;
    }
    default:
      return svg(mark.kind, { points: mark.points.join(" "), ...paint });
  }
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
