import * as z from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Every request pays for the schema, so what a rare error message can say instead is left out. */
const UNSAID = [
  'additionalProperties',
  'default',
  'minimum',
  'maximum',
  'minItems',
  'maxItems',
  'minLength',
  'maxLength',
];

export function toJsonSchema(schema: z.ZodType, isTerse = false): Record<string, unknown> {
  const json = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => UNSAID.forEach((keyword) => delete jsonSchema[keyword]),
  });
  // The parameters keep their own types, by which a provider parses them.
  for (const list of isTerse ? (Object.values(json.properties ?? {}) as JsonSchema[]) : []) {
    const item = list.items as JsonSchema | undefined;
    if (item?.properties) list.items = { type: 'object', description: shapeOf(item) };
  }
  return JSON.parse(JSON.stringify({ ...json, $schema: undefined })) as Record<string, unknown>;
}

/** As in `{at, why?, after?: [number]}`, which takes a third of the tokens. Text needs no type. */
function shapeOf({ type, items, properties, required, description, ...rest }: JsonSchema): string {
  const fields = Object.entries(properties ?? {}).map(([name, field]) =>
    [required?.includes(name) ? name : `${name}?`, shapeOf(field as JsonSchema)].filter(Boolean).join(': '),
  );
  const simple = rest.enum?.join('|') ?? ([type].flat().includes('string') ? '' : type);
  const shape = properties
    ? `{${fields.join(', ')}}`
    : items
      ? `[${shapeOf(items as JsonSchema) || 'string'}]`
      : simple;
  return [shape, description && `(${description})`].filter(Boolean).join(' ');
}
