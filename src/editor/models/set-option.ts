import type { Service } from '../../models/model';
import { readSettings, saveSetting } from '../settings';
import { askChecked } from './checked-input';
import { variables } from './services';

/** Asks for one of a service's options, and saves it. False if the user gave up. */
export async function setOption(
  service: Service,
  variable: string,
  objectTo: (value: string) => string | undefined | Promise<string | undefined>,
): Promise<boolean> {
  const look = { title: service.label, prompt: service.options![variable]!(), value: variables(variable) ?? '' };
  const given = await askChecked(look, async (text) => ({
    value: text.trim(),
    objection: await objectTo(text.trim()),
  }));
  if (given) await saveSetting('providerOptions', { ...readSettings().providerOptions, [variable]: given.value });
  return !!given;
}
