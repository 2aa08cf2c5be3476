// Loads the files beside the page. A page on file:// may not fetch, so data comes as a script.
/* global DecompressionStream */
/* exported fileAddress, loadImage, loadData */

function fileAddress(name) {
  return `tmrender-images/${name}`;
}

function loadInto(element, name) {
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(fileAddress(name)));
    element.src = fileAddress(name);
  });
}

// A bitmap stays decoded, however often it is drawn. The caller closes it.
async function loadImage(name) {
  const image = new Image();
  await loadInto(image, name);
  return createImageBitmap(image).catch(() => Promise.reject(new Error(fileAddress(name))));
}

// Each file of data is one call of this, with its JSON as a zlib stream in base64.
window.tmrenderData = (packed) => {
  document.currentScript.packed = packed;
};

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function loadData(name) {
  const script = document.createElement("script");
  const loading = loadInto(script, name);
  document.head.append(script);
  await loading.finally(() => script.remove());
  if (!script.packed) throw new Error(fileAddress(name));
  return unpack(script.packed);
}
