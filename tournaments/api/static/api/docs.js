// Starts Swagger UI on the API's page.
const docs = Dom.get("#docs");

SwaggerUIBundle({
  domNode: docs,
  url: Dom.data(docs, "schema"),
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  // Otherwise the page would send the schema's address to a validator on the internet.
  validatorUrl: null,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = Dom.data(docs, "csrf");
    return request;
  },
});
