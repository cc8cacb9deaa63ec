import * as z from 'zod';

type Variant<Key extends string, Name extends string> = Record<Key, z.ZodLiteral<Name>>;

/** How to write each member of a union that is told apart by `key`, with the fields that all of them have. */
export const variants =
  <Key extends string, Common extends z.ZodRawShape>(key: Key, common: Common) =>
  <Name extends string, Shape extends z.ZodRawShape>(
    name: Name,
    shape: Shape,
  ): z.ZodObject<Variant<Key, Name> & Common & Shape> =>
    z.object({ ...({ [key]: z.literal(name) } as Variant<Key, Name>), ...common, ...shape });
