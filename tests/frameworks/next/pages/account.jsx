export default function Account() {
  return (
    <main>
      <input id="street" aria-label="Street" style={{ fontSize: 12 }} />
    </main>
  );
}
