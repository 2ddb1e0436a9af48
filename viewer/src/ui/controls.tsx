import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { clockTime } from "../format";
import { dumps } from "../state/session";

const ICONS = {
  first: "M4 3v10M12 3 6 8l6 5z",
  back: "M10 3 5 8l5 5",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
  forward: "m6 3 5 5-5 5",
  last: "M12 3v10M4 3l6 5-6 5z",
  float: "M6 6V3h7v7h-3M3 6h7v7H3z",
  dock: "M3 3h10v10H3zM9 3v10",
  maximise: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  theme: "M13 9.5A5.5 5.5 0 1 1 6.5 3a4.5 4.5 0 0 0 6.5 6.5z",
  options: "M3 5h10M3 11h10M6 3v4M10 9v4",
};

interface IconButtonProps {
  icon: keyof typeof ICONS;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  isPressed?: boolean;
}

export function IconButton({ icon, label, onClick, disabled, isPressed }: IconButtonProps) {
  return (
    <button
      class="icon"
      title={label}
      aria-label={label}
      aria-pressed={isPressed}
      disabled={disabled}
      onClick={onClick}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  /** Each value with its text. */
  options: [string, string][];
  onChange: (value: string) => void;
  hidesLabel?: boolean;
}

export function Choice({ label, value, options, onChange, hidesLabel }: ChoiceProps) {
  return (
    <label class="field">
      {!hidesLabel && label}
      <select aria-label={label} title={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([each, text]) => (
          <option value={each}>{text}</option>
        ))}
      </select>
    </label>
  );
}

/** `unset` is the text for no choice, whose value is "". */
export function DumpChoice({
  label,
  value = "",
  unset,
  onChange,
}: {
  label: string;
  value?: string;
  unset: string;
  onChange: (value: string) => void;
}) {
  const options = dumps.value.map(({ dump, time_ms, label: name }): [string, string] => [
    String(dump),
    `${dump} · ${name || clockTime(time_ms)}`,
  ]);
  // A link may name a dump by its label, or one that has been dropped.
  if (value && !options.some(([dump]) => dump === value)) options.push([value, value]);
  return <Choice label={label} value={value} options={[["", unset], ...options]} onChange={onChange} />;
}

export function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}) {
  return (
    <label class="field">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

interface NumberFieldProps {
  label: string;
  value: number;
  least: number;
  most: number;
  onChange: (value: number) => void;
}

/** What is being typed stays, though a live value changes beneath it. */
export function NumberField({ label, value, least, most, onChange }: NumberFieldProps) {
  const [draft, setDraft] = useState<string>();
  const finish = (typed: number) => {
    setDraft(undefined);
    onChange(Math.min(most, Math.max(least, Math.round(typed) || least)));
  };
  return (
    <input
      type="number"
      aria-label={label}
      min={least}
      max={most}
      value={draft ?? value}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={(event) => finish(event.currentTarget.valueAsNumber)}
      onBlur={() => setDraft(undefined)}
    />
  );
}

interface TextFieldProps {
  label: string;
  example: string;
  value?: string;
  onChange: (value: string) => void;
}

/** For a text that is costly to apply: it counts on Enter, or when the field is left. */
export function TextField({ label, example, value = "", onChange }: TextFieldProps) {
  return (
    <label class="field">
      {label}
      <input
        key={value}
        class="search"
        placeholder={example}
        defaultValue={value}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </label>
  );
}

export function Search({ value = "", onChange }: { value?: string; onChange: (value: string) => void }) {
  return (
    <input
      type="search"
      class="search"
      placeholder="Search"
      aria-label="Search"
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function matches(name: string, search = ""): boolean {
  const text = name.toLowerCase();
  return search
    .toLowerCase()
    .split(/[\s*]+/)
    .every((word) => text.includes(word));
}

/** The clipboard's own interface is missing where a page comes from another machine. */
async function copy(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  const field = document.body.appendChild(document.createElement("textarea"));
  field.value = text;
  field.select();
  document.execCommand("copy");
  field.remove();
}

export function CopyButton({ text }: { text: () => string }) {
  const [outcome, setOutcome] = useState("");
  const onClick = () =>
    void copy(text())
      .then(
        () => setOutcome("Copied"),
        () => setOutcome("Not allowed to copy"),
      )
      .then(() => setTimeout(() => setOutcome(""), 1500));
  return <button onClick={onClick}>{outcome || "Copy as text"}</button>;
}

export function Meter({ fraction, color }: { fraction: number; color?: string }) {
  return (
    <span class="meter">
      <span style={{ width: `${100 * Math.min(1, Math.max(0, fraction || 0))}%`, background: color }} />
    </span>
  );
}

export function Figure({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="figure">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
