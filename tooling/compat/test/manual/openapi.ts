const operationsIn = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [
      `${method.toUpperCase()} ${path}`,
      operation,
    ]),
  );

export const routesDeclaredIn = (document) => operationsIn(document).map(([route]) => route);

/** The path of each member of a schema, however the schema is split into references and choices. */
function membersOf(schema, path, document, entered = []) {
  if (typeof schema !== 'object' || entered.includes(schema)) return [];
  const within = (inner, at = path) => membersOf(inner, at, document, [...entered, schema]);
  const { $ref, properties = {}, items, anyOf = [], oneOf = [], allOf = [] } = schema;
  if ($ref) return within(document.components.schemas[$ref.split('/').at(-1)]);
  return [
    ...Object.entries(properties).flatMap(([name, member]) => [
      `${path}.${name}`,
      ...within(member, `${path}.${name}`),
    ]),
    ...within(items, `${path}[]`),
    ...[...anyOf, ...oneOf, ...allOf].flatMap((choice) => within(choice)),
  ];
}

/** All that an OpenAPI document says a route takes and gives, even where no tour comes across it. */
export function fieldsDeclaredIn(document) {
  const fields = (body, path) =>
    membersOf(body?.content?.['application/json']?.schema, path, document);
  return operationsIn(document).flatMap(([route, { parameters = [], requestBody, responses }]) => [
    ...parameters.map(({ name, in: place }) => `${route} takes ${place} ${name.toLowerCase()}`),
    ...fields(requestBody, `${route} takes `),
    ...Object.entries(responses)
      .filter(([status]) => status.startsWith('2'))
      .flatMap(([status, body]) => fields(body, `${route} declares ${status} `)),
  ]);
}
