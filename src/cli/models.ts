// The models of a run on the command line, from its options and the environment.
import { Catalogue, providerNameOf } from '../models/catalogue';
import type { Service } from '../models/model';
import { inEnvironment, keyInEnvironment, SERVICES } from '../providers';
import { Refusal } from '../refusal';
import type { TaskRequest } from './arguments';
import { progress } from './output';

const [DEFAULT] = SERVICES;

const lackOf = (service: Service): string | undefined => service.lacks?.(!!keyInEnvironment(service), inEnvironment);
const serviceNamedIn = (model: string): Service =>
  SERVICES.find(({ name }) => name === providerNameOf(model)) ?? DEFAULT;

/** A gateway has ids of its own such as `openai/gpt-5`, and keeps them unless that provider is set up too. */
const givesWay = (service: Service): boolean =>
  service !== DEFAULT && !!lackOf(service) && !!inEnvironment(DEFAULT.urlVariable!);

export function terminalModels(workers: TaskRequest['workers']): Catalogue {
  const providers = SERVICES.filter((service) => !givesWay(service)).map((service) =>
    service.open(() => Promise.resolve(keyInEnvironment(service)), inEnvironment),
  );
  return new Catalogue(providers, { workers, fallback: providers[0] });
}

export const isSetUp = (model: string): boolean => !lackOf(serviceNamedIn(model));

/** Refuses a set-up that is bound to fail, before anything is spent. */
export function prepareModels({ brain, workers }: { brain?: string; workers: TaskRequest['workers'] }): void {
  for (const model of new Set([brain ?? [], Object.values(workers)].flat())) {
    const named = serviceNamedIn(model);
    const service = givesWay(named) ? DEFAULT : named;
    const lack = lackOf(service);
    if (lack) throw new Refusal(`Set ${lackOf(named)} to use ${model}.`);
    if (service !== named) progress(`${lackOf(named)} is not set, so ${model} is asked for at ${DEFAULT.urlVariable}.`);
    const address = service.urlVariable && inEnvironment(service.urlVariable);
    if (address) checkedAddress(service.urlVariable!, address);
  }
}

export function checkedAddress(variable: string, address: string): string {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return address;
  throw new Refusal(`${variable} must be an address that starts with http:// or https://.`);
}
