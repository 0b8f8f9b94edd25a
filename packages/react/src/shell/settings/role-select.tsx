import type { Role } from "@oriel/runtime/wire";
import { useSettingsLabels } from "./labels.ts";

export const ROLE_WORDS = { member: "roleMember", admin: "roleAdmin" } as const;

export function RoleSelect({ label, value, onChange }: { label: string; value: Role; onChange(role: Role): void }) {
  const labels = useSettingsLabels();
  return (
    <select
      className="oriel-select oriel-shell-select"
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value as Role)}
    >
      {Object.entries(ROLE_WORDS).map(([role, word]) => (
        <option key={role} value={role}>
          {labels[word]}
        </option>
      ))}
    </select>
  );
}
