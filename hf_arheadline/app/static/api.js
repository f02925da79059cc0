// Without `validatorUrl: null`, Swagger UI may send the description's address to its makers.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null, tryItOutEnabled: true });
