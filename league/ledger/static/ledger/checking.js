// Loaded only while a check is under way.
setTimeout(() => window.location.reload(), 3000);
