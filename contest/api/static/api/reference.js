const main = document.querySelector("main");

SwaggerUIBundle({
  domNode: main,
  url: main.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  // By default it sends the schema's address to swagger.io to be checked.
  validatorUrl: null,
});
