// Says why the page's modules did not start. It is no module, so that it runs where they cannot.

addEventListener("load", function check() {
  var banners = document.getElementById("banners");
  // The modules fill the list of languages, once they have their words.
  if (!banners || document.querySelector("#language option")) return;
  if (!hasFailed && "noModule" in document.createElement("script")) return setTimeout(check, 500);
  var banner = banners.appendChild(document.createElement("p"));
  banner.setAttribute("role", "alert");
  banner.textContent =
    location.protocol === "file:"
      ? "Mizi cannot start from a folder. Put these files on a web server, and open its address."
      : "Mizi could not start. It needs all of its files, leave to store data, and Chrome 114, Firefox 125, Safari 17 or later.";
});

var hasFailed = false;
addEventListener(
  "error",
  function fail() {
    hasFailed = true;
  },
  true,
);
