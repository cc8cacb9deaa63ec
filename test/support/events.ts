export const eventsOf = ({ events }, type) => events.filter((event) => event.type === type);

export const lastEvent = (log, type) => eventsOf(log, type).at(-1);
