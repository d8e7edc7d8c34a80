import { defineTool } from '@tollgate/runtime';
import type { Tool } from '@tollgate/runtime';
import { z } from 'zod';

const text = z.string();
const cabin = z.enum(['basic_economy', 'economy', 'business']);
const flights = z.array(z.looseObject({ flight_number: text, date: text }));
const passengers = z.array(z.looseObject({ first_name: text, last_name: text, dob: text }));
const bags = { total_baggages: z.int(), nonfree_baggages: z.int() };
const search = { origin: text, destination: text, date: text };

const LOOKUPS = {
  get_user_details: { user_id: text },
  get_reservation_details: { reservation_id: text },
  search_direct_flight: search,
  search_onestop_flight: search,
  list_all_airports: {},
  calculate: { expression: text },
  think: { thought: text },
};

const ACTIONS = {
  book_reservation: {
    ...{ user_id: text, origin: text, destination: text, cabin, flights, passengers, ...bags },
    flight_type: z.enum(['one_way', 'round_trip']),
    payment_methods: z.array(z.object({ payment_id: text, amount: z.number() })),
    insurance: z.enum(['yes', 'no']),
  },
  update_reservation_flights: { reservation_id: text, cabin, flights, payment_id: text },
  update_reservation_baggages: { reservation_id: text, ...bags, payment_id: text },
  update_reservation_passengers: { reservation_id: text, passengers },
  cancel_reservation: { reservation_id: text },
  send_certificate: { user_id: text, amount: z.number() },
  transfer_to_human_agents: { summary: text },
};

/** The tools that policy.yaml is checked against. `execute` stands for the airline's systems. */
export function airlineTools(execute: () => unknown): Tool[] {
  const tools = (shapes: Record<string, z.ZodRawShape>, effect: 'read' | 'external'): Tool[] =>
    Object.entries(shapes).map(([name, shape]) =>
      defineTool({ name, description: name, input: z.object(shape), effect, execute }),
    );
  return [...tools(LOOKUPS, 'read'), ...tools(ACTIONS, 'external')];
}
