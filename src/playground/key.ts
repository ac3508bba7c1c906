import { field } from './dom'

const STORAGE_NAME = 'toon-edge-key'

export const apiKey = (): string => field('key').value.trim()

/** Keeps the key for the life of the tab. */
export function rememberKey(): void {
  try {
    field('key').value = sessionStorage.getItem(STORAGE_NAME) ?? ''
    field('key').addEventListener('input', () => sessionStorage.setItem(STORAGE_NAME, apiKey()))
  } catch {
    // A browser that blocks storage still has the key until the page is reloaded.
  }
}
