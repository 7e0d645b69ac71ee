// Reloads the books' page to show a check's progress. The page includes this only while a check runs.
const RELOAD_MS = 3000;

setTimeout(() => location.reload(), RELOAD_MS);
