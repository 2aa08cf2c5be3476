// Pans and zooms the pictures. The plain wheel and a swipe up or down are left to scroll the page.
/* exported watchGestures, watchDivider */

const PAN_STEP = 60;
const DIVIDER_STEP = 5;
const WHEEL_PIXELS_PER_DOUBLING = 200;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function fromMiddle(element, x, y) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [x - left - width / 2, y - top - height / 2];
}

// Calls `move(event, shift)` while one pointer drags from the element.
function watchDrag(element, move) {
  let last = null;
  element.addEventListener("pointerdown", (event) => {
    last = event.isPrimary && event.button === 0 ? event : null;
    if (last) element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!last || event.pointerId !== last.pointerId) return;
    move(event, [event.clientX - last.clientX, event.clientY - last.clientY]);
    last = event;
  });
  element.addEventListener("lostpointercapture", () => (last = null));
}

function pinchOf(pane, touches) {
  if (touches.length !== 2) return null;
  const [a, b] = touches;
  return {
    middle: fromMiddle(pane, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2),
    span: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY)),
  };
}

// Only touch events can keep two fingers from the browser while leaving it one.
function watchPinch(pane, adjust) {
  let last = null;
  const follow = (event) => {
    const pinch = pinchOf(pane, event.touches);
    if (pinch && event.cancelable) event.preventDefault();
    if (pinch && last && event.type === "touchmove") {
      adjust(pinch.middle.map((place, axis) => place - last.middle[axis]), pinch.span / last.span, pinch.middle);
    }
    last = pinch;
  };
  for (const type of ["touchstart", "touchmove", "touchend"]) pane.addEventListener(type, follow, { passive: false });
}

// `adjust` takes the arguments of Camera's method of that name.
function watchGestures(stage, adjust) {
  for (const pane of stage.querySelectorAll("figure")) {
    watchDrag(pane, (event, [x, y]) => adjust([x, event.pointerType === "touch" ? 0 : y]));
    watchPinch(pane, adjust);
    pane.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      adjust([0, 0], 2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), fromMiddle(pane, event.clientX, event.clientY));
    }, { passive: false });
  }
  stage.addEventListener("keydown", (event) => {
    if (event.target !== stage || event.altKey || event.metaKey || !ARROWS[event.key]) return;
    event.preventDefault();
    adjust(ARROWS[event.key].map((direction) => -direction * PAN_STEP));
  });
}

// `divide` takes a percentage of the stage's width.
function watchDivider(divider, divide) {
  watchDrag(divider, (event) => {
    const { left, width } = divider.parentElement.getBoundingClientRect();
    divide((100 * (event.clientX - left)) / width);
  });
  divider.addEventListener("keydown", (event) => {
    const now = Number(divider.getAttribute("aria-valuenow"));
    const percent = { ArrowLeft: now - DIVIDER_STEP, ArrowRight: now + DIVIDER_STEP, Home: 0, End: 100 }[event.key];
    if (percent === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    divide(percent);
  });
}
