import { z } from 'zod';
import { BundleDef } from '../../../model/definitions';
import { getBundle, GET_QUERY, putBundle, PUT_QUERY } from '../../bundle';
import { METALAKE, named, read, route, success } from '../route';

const path = `${METALAKE}/bundle`;
const Bundle = named('Bundle', BundleDef, 'A whole metalake.');
const YAML = ['application/yaml'];

export const BUNDLE_ROUTES = [
  read(
    { method: 'GET', path, summary: 'Export the metalake', query: GET_QUERY, reply: Bundle, gives: YAML },
    getBundle,
  ),
  route(
    {
      method: 'PUT',
      path,
      summary: 'Replace the metalake with a bundle',
      description: "In one revision. If there is no such metalake, the server's administrator creates it.",
      query: PUT_QUERY,
      upload: Bundle,
      takes: YAML,
      reply: success({ revision: z.int() }),
    },
    putBundle,
  ),
];
