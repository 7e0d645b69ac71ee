// Selects the browser's time zone on a form that has not been sent yet.
const zones = Dom.find("form[data-guess-zone] select[name=time_zone]");
const guess = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones instanceof HTMLSelectElement && [...zones.options].some((option) => option.value === guess)) {
  zones.value = guess;
}
