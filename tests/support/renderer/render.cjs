// Reads [{name, blocks}] as JSON on standard input and writes one HTML page.
const fs = require("fs");
const path = require("path");
const React = require("react");
const { renderToStaticMarkup } = require("react-dom/server");
const { Message } = require("slack-blocks-to-jsx");

const avatar = (name) => {
  const colour = name === "Munshi" ? "#1f5c4d" : "#6b6f76";
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 36 36">` +
    `<rect width="36" height="36" rx="6" fill="${colour}"/>` +
    `<text x="18" y="25" font-family="Lato" font-size="20" fill="#fff" text-anchor="middle">` +
    `${name[0]}</text></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
};

const time = new Date(2026, 0, 5, 9, 30);
// The library takes `verbatim` to mean no formatting. In Slack it only stops automatic links.
const withoutVerbatim = (key, value) => (key === "verbatim" ? undefined : value);
const messages = JSON.parse(fs.readFileSync(0, "utf8"), withoutVerbatim).map(({ name, blocks }) => {
  const props = { name, blocks, time, logo: avatar(name), theme: "light" };
  const markup = renderToStaticMarkup(React.createElement(Message, props));
  return `<div class="message">${name === "Munshi" ? markup : markup.replace(/>APP</, " hidden><")}</div>`;
});
const style = fs.readFileSync(path.join(__dirname, "node_modules/slack-blocks-to-jsx/dist/style.css"));

process.stdout.write(`<!doctype html><meta charset="utf-8"><style>${style}
  body { margin: 0; padding: 12px 16px; background: #fff; font-family: Lato, sans-serif }
  .message { margin-bottom: 10px }
  .message * { font-family: Lato, sans-serif }
  .message pre, .message pre * { font-family: monospace }
  .message [hidden] { display: none !important }
</style><body>${messages.join("")}<script>
  document.title = Math.ceil(document.body.getBoundingClientRect().height);
</script>`);
