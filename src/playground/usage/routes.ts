/** What these routes send goes towards a model or a caller's program, so their savings count. */
const TRAFFIC_ROUTES = /^\/(proxy|mcp|v1\/compress|v1\/memory)(\/|$)/

export const isTraffic = ({ route = '' }: { route?: string }): boolean => TRAFFIC_ROUTES.test(route)

/** The router's pattern, spelt as the API reference spells it: `:doc{.+}` becomes `{doc}`. */
export const routeName = (pattern: string): string => pattern.replace(/:(\w+)(\{.*?\})?/g, '{$1}')
