// Tells the server this browser's time zone, so that it writes dates as the viewer's calendar has them.
{
  const cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
  const isSet = () => document.cookie.split("; ").includes(cookie);
  if (!isSet()) {
    document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
    // A browser's first page was written before the server knew its zone.
    const isWrong = ({ dateTime }) => new Date(dateTime).getDate() !== Number(dateTime.slice(8, 10));
    if (isSet() && [...document.querySelectorAll("time[data-local]")].some(isWrong)) location.reload();
  }
}
