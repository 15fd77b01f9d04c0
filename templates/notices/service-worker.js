{% load static %}// Shows pushed notices. It caches nothing and handles no request, so pages are never stale.

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

function read(data) {
  try {
    return data.json();
  } catch {
    return { title: "Jousting", body: "There is news of the jousting.", path: "/", tag: "news" };
  }
}

// A browser ends the subscription of a site whose push shows nothing, so every one is shown.
addEventListener("push", (event) => {
  const { title, body, path, tag } = read(event.data);
  const icon = "{% static 'art/icon-192.png' %}";
  event.waitUntil(registration.showNotification(title, { body, tag, icon, renotify: true, data: path }));
});

async function open(path) {
  const [page] = await clients.matchAll({ type: "window" });
  return page ? (await page.focus()).navigate(path) : clients.openWindow(path);
}

addEventListener("notificationclick", (event) => {
  const path = event.notification.data;
  event.notification.close();
  event.waitUntil(open(path).catch(() => clients.openWindow(path)));
});
