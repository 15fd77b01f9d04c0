// Tells a browser that is too old for the site. This file is ES5, so that every browser can read it.
(function () {
  var works = window.CSS && CSS.supports && CSS.supports("selector(:is(a b))") && CSS.supports("aspect-ratio", "1")
    && window.HTMLDialogElement && window.EventSource;
  if (works) return;
  var line = document.createElement("p");
  line.className = "notice";
  line.appendChild(document.createTextNode(
    "This browser is too old to follow a joust. Use Chrome 88, Safari 15.4, Firefox 98 or anything newer. "
    + "For an older TV, open this page on a laptop, and cast it or plug it in."
  ));
  line.onclick = function () { line.parentNode.removeChild(line); };
  document.body.appendChild(line);
})();
