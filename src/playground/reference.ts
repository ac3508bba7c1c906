declare function SwaggerUIBundle(options: object): void

// Without `validatorUrl: null` the viewer would call an outside service.
SwaggerUIBundle({
  url: '/openapi.json',
  dom_id: '#reference',
  validatorUrl: null,
  deepLinking: true,
})

export {}
