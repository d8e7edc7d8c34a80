import { useState } from 'react';
import type { ReactNode, SyntheticEvent } from 'react';
import { addressOf, request } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { setToken } from '../api/token.ts';
import icon from '../icon.svg';
import { Problem } from '../parts/problem.tsx';

function Heading(): ReactNode {
  return (
    <h1 className="brand">
      <title>Sign in · Tollgate</title>
      <img src={icon} alt="" />
      Tollgate
    </h1>
  );
}

/** For a server inside an application, which signs its people in itself. */
export function NotSignedIn({ hasEnded }: { readonly hasEnded: boolean }): ReactNode {
  return (
    <main className="sign-in">
      <div className="card stack">
        <Heading />
        <p role="alert">
          {hasEnded ? 'Your sign-in has ended.' : 'You are not signed in.'} Sign in to the
          application that this console is part of, and come back to this page.
        </p>
        <button className="primary" onClick={() => location.reload()}>
          Try again
        </button>
      </div>
    </main>
  );
}

export function SignIn(): ReactNode {
  const [typed, setTyped] = useState('');
  const action = useAction();

  function signIn(event: SyntheticEvent): void {
    event.preventDefault();
    const token = typed.trim().replace(/^Bearer\s+/i, '');
    action.run(async () => {
      if (!/^[!-~]+$/.test(token)) throw new Error('That is not a token. Copy it again.');
      await request(addressOf('GET /v1/me', {}), { token });
      setToken(token);
    });
  }

  return (
    <main className="sign-in">
      <form className="card stack" onSubmit={signIn}>
        <Heading />
        <label>
          Token
          <input
            type="password"
            autoFocus
            required
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </label>
        <p className="quiet">
          Paste your token or JWT. With none configured, <code>tollgate serve</code> prints one when
          it starts.
        </p>
        <Problem error={action.error} />
        <button className="primary">Sign in</button>
      </form>
    </main>
  );
}
