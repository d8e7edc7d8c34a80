import { use, useEffect, useRef } from 'react';
import type { ReactNode } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { setToken, useToken } from '../api/token.ts';
import icon from '../icon.svg';
import { Empty } from '../parts/empty.tsx';
import { HoldBanner } from './hold-banner.tsx';
import type { Page } from './page.ts';
import { Viewer } from './viewer.ts';

const found = import.meta.glob<Page>('../pages/*.tsx', { eager: true, import: 'page' });
const orderOf = ({ link }: Page): number => link?.order ?? Number.MAX_SAFE_INTEGER;
const PAGES = Object.values(found).sort((one, other) => orderOf(one) - orderOf(other));

function NavigationLink({ path, link }: Page): ReactNode {
  const [location] = useLocation();
  if (!link) return undefined;
  return (
    <Link href={path} aria-current={location.startsWith(path) ? 'page' : undefined}>
      {link.label}
      {link.Badge && <link.Badge />}
    </Link>
  );
}

/** The bar at the top, and the page that the address names. */
export function Frame(): ReactNode {
  const { id, tenant, roles } = use(Viewer);
  const pages = PAGES.filter((page) => page.roles.some((role) => roles.includes(role)));
  const [location] = useLocation();
  const hasToken = useToken() !== null;
  const main = useRef<HTMLElement>(null);
  // As after a real page load, the keyboard starts again at the new content.
  useEffect(() => main.current?.focus({ preventScroll: true }), [location]);

  return (
    <>
      <header className="bar">
        <span className="brand">
          <img src={icon} alt="" />
          <span>Tollgate</span>
        </span>
        <nav aria-label="Pages">
          {pages.map((page) => (
            <NavigationLink key={page.path} {...page} />
          ))}
        </nav>
        <span className="viewer" title={`Roles: ${roles.join(', ')}`}>
          {id} <span className="quiet">· {tenant}</span>
        </span>
        {hasToken && (
          <button className="plain" onClick={() => setToken(null)}>
            Sign out
          </button>
        )}
      </header>
      <main ref={main} tabIndex={-1}>
        {pages.length > 0 && <HoldBanner />}
        <Switch>
          {pages.map(({ path, View }) => (
            <Route key={path} path={path}>
              <View />
            </Route>
          ))}
          <Route>
            {pages[0] ? (
              <Redirect to={pages[0].path} replace />
            ) : (
              <Empty title="Nothing to show">
                The console needs the role run, approve or audit.
              </Empty>
            )}
          </Route>
        </Switch>
      </main>
    </>
  );
}
