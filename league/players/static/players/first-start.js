// Offer the browser's own time zone on a form that has not been sent yet.
const zones = document.querySelector("form[data-guess-zone] select[name=time_zone]");
const guess = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === guess)) zones.value = guess;
