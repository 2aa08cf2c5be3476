// Finds and makes elements. Text enters the page only as text, never as markup.
/* exported select, addElement, markPressed */

function select(selector) {
  return document.querySelector(selector);
}

function addElement(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function markPressed(group, value) {
  for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
}
