import type { ReactNode } from 'react';
import { ACCOUNTS, currentAccount } from '../shop/accounts.ts';
import type { Account } from '../shop/accounts.ts';
import { dollars } from '../shop/dollars.ts';
import { ordersOf } from '../shop/orders.ts';
import { leave, signInAs } from './actions.ts';
import { Chat } from './chat.tsx';

function SignIn(): ReactNode {
  return (
    <section className="card narrow">
      <h2>Choose a demo account</h2>
      <p className="quiet">
        They have no passwords. Use a private window to be two people at once.
      </p>
      {ACCOUNTS.map(({ id, name, job }) => (
        <form key={id} action={signInAs.bind(null, id)}>
          <button className={job === 'customer' ? 'wide' : 'wide plain'}>{name}</button>
        </form>
      ))}
    </section>
  );
}

function Staff(): ReactNode {
  return (
    <section className="card narrow">
      <h2>Support desk</h2>
      <p className="quiet">Refunds past $50 on one order wait for you there.</p>
      <a href="/support/console">Open the console</a>
    </section>
  );
}

async function Orders({ customer }: { readonly customer: Account }): Promise<ReactNode> {
  const orders = await ordersOf(customer.id);
  return (
    <section className="card">
      <h2>Your orders</h2>
      <ul className="orders" aria-label="Your orders">
        {orders.map(({ id, item, paid, refunded }) => (
          <li key={id}>
            <strong>{item}</strong>
            <span>{dollars(paid)}</span>
            <span className="quiet">Order {id}</span>
            {refunded > 0 && <span className="refunded">{dollars(refunded)} refunded</span>}
          </li>
        ))}
      </ul>
    </section>
  );
}

export default async function Home(): Promise<ReactNode> {
  const account = await currentAccount();
  return (
    <>
      <header>
        <h1>Example shop</h1>
        {account && (
          <form action={leave}>
            {account.name} <button className="plain">Sign out</button>
          </form>
        )}
      </header>
      <main>
        {!account && <SignIn />}
        {account && account.job !== 'customer' && <Staff />}
        {account?.chatId && (
          <>
            <Orders customer={account} />
            <Chat id={account.chatId} isScripted={!process.env.MODEL_BASE_URL} />
          </>
        )}
      </main>
    </>
  );
}
