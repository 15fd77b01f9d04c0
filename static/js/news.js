// A piece of news is a nudge with at most one link. It shows until this device has been there, or has dismissed it.

function showNews() {
  for (const news of document.querySelectorAll("[data-news]")) {
    const { pathname } = news.querySelector("a") ?? {};
    if (pathname === location.pathname) localStorage[`read:${news.dataset.news}`] = "yes";
    const pageLeadsThere = [...document.querySelectorAll("main a")].some((link) => link.pathname === pathname && !link.closest(".nudge"));
    news.hidden = pageLeadsThere || `read:${news.dataset.news}` in localStorage;
  }
}

document.addEventListener("click", ({ target }) => {
  const news = target.closest("[data-news] button")?.closest("[data-news]");
  if (news) {
    localStorage[`read:${news.dataset.news}`] = "yes";
    showNews();
  }
});
whenPageChanges(showNews);
