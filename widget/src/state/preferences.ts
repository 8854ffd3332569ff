/** How the user likes things shown. They are kept on the device, and are no part of the account. */
import { settle } from "./outbox";
import { state, update } from "./store";

export function setPreference(name: string, value: boolean) {
  update({ preferences: { ...state.preferences, [name]: value }, reveal: undefined });
  settle([]);
}
