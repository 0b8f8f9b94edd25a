import { createHooks, useShell, useTrail } from "@oriel/app-kit/react";
import { MessageSquare, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ThreadSummary } from "../../../../wire/index.ts";
import type { ConversationActions } from "../../conversation-actions.ts";
import { useDialogs } from "../ui/dialogs.tsx";
import { briefTime } from "../ui/format.ts";
import { Pages, Row, SearchBox } from "../ui/list.tsx";
import { Empty, Failure, IconButton, Page } from "../ui/page.tsx";
import { useAttempt } from "../ui/use-attempt.ts";

const { useRead, useAction } = createHooks<ConversationActions>();
const usePage = (query: { search: string }) => useRead("list_conversations", query);

export default function Conversations() {
  const shell = useShell();
  const [search, setSearch] = useState("");
  const rename = useAction("rename_conversation");
  const remove = useAction("delete_conversation");
  const { dialog, askName, askToDelete } = useDialogs();
  const { attempt, error } = useAttempt();
  useTrail([{ id: "all", label: "Conversations" }], () => {});

  const row = ({ id, title, excerpt, updatedAt }: ThreadSummary) => (
    <Row
      key={id}
      icon={MessageSquare}
      title={title}
      detail={excerpt !== title && excerpt}
      aside={briefTime(updatedAt)}
      onOpen={() => attempt("It could not be opened", () => shell.open(`conversation://${id}`))}
    >
      <IconButton
        icon={Pencil}
        label={`Rename ${title}`}
        onClick={() =>
          askName("Rename the conversation", { name: title, maxLength: 200 }, (name) => rename.run({ id, title: name }))
        }
      />
      <IconButton
        icon={Trash2}
        label={`Delete ${title}`}
        onClick={() =>
          askToDelete(title, "Its messages and attachments go with it. This cannot be undone.", () =>
            remove.run({ id }),
          )
        }
      />
    </Row>
  );

  return (
    <Page title="Conversations" tools={<SearchBox label="Search conversations" value={search} onSearch={setSearch} />}>
      <Failure error={error} />
      <Pages
        search={search}
        usePage={usePage}
        rows={({ threads }) => threads.map(row)}
        empty={
          <Empty icon={MessageSquare} title="No conversations yet">
            What you say in the chat is kept here. Other members do not see it.
          </Empty>
        }
      />
      {dialog}
    </Page>
  );
}
