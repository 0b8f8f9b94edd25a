import { useContext, useState } from "react";
import type { Widget } from "../../model/dashboard.ts";
import type { Dataset } from "../../model/data.ts";
import type { Edit } from "../../model/edit.ts";
import { defaultSize } from "../../model/widget-types.ts";
import type { Catalog } from "../../session/state.ts";
import { useCanvas, useSession, WidgetsContext } from "../context.ts";
import type { DialogPlace } from "../controls/dialog.tsx";
import { Select, TextArea, TextField } from "../controls/fields.tsx";
import { rootOf } from "../dom.ts";
import { newId } from "../new-id.ts";
import { suggestedTitle } from "../wording.ts";
import { defaultQuery, mainDataset } from "./defaults.ts";
import { type Draft, draftOf, finish, withType } from "./draft.ts";
import { EditorDialog, NoCatalog } from "./editor-dialog.tsx";
import { OptionsForm } from "./options-form.tsx";
import { Preview } from "./preview.tsx";
import { QueryForm } from "./query-form.tsx";
import { TypePicker } from "./type-picker.tsx";

type WidgetEditorProps = DialogPlace & { widget: Widget | undefined };

/** A title that was only ever suggested goes on following the query. */
const opened = (draft: Draft, catalog: Catalog): Draft =>
  draft.query && draft.title === suggestedTitle(draft, catalog) ? { ...draft, title: undefined } : draft;

function editFor(current: Widget, draft: Draft): Edit {
  // An absent field would be left as it is, so one that was cleared is sent empty.
  const cleared = {
    title: draft.title ?? (current.title && ""),
    description: draft.description ?? (current.description && ""),
    options: draft.options ?? (current.options && {}),
  };
  const [before, after] = [defaultSize(current.type), defaultSize(draft.type)];
  // A chart in the room of a KPI or a line of text could not be read.
  const layout = after.h > before.h && after.h > current.layout.h ? { h: after.h } : undefined;
  return { update: [{ id: current.id, ...draft, ...cleared, ...(layout && { layout }) }] };
}

function Form({ widget, catalog, home, ...place }: WidgetEditorProps & { catalog: Catalog; home: Dataset }) {
  const session = useSession();
  const components = useContext(WidgetsContext) ?? {};
  const dashboard = useCanvas((state) => state.dashboard);
  const current = dashboard?.widgets.find(({ id }) => id === widget?.id);
  const [root] = useState(() => rootOf(place.anchor));
  const [draft, setDraft] = useState<Draft>(() =>
    widget ? opened(draftOf(widget), catalog) : { type: "bar", query: defaultQuery("bar", home) },
  );
  const set = (change: Partial<Draft>) => setDraft({ ...draft, ...change });
  const datasetNamed = (wanted: string | undefined) => catalog.datasets.find(({ name }) => name === wanted);
  const { type, query } = draft;
  const dataset = datasetNamed(query?.dataset);
  const isText = type === "text";
  const finished = finish(draft);
  const suggestion = isText ? undefined : suggestedTitle(finished, catalog);
  const title = draft.title ?? suggestion;

  function toEdit(): Edit {
    if (current) return editFor(current, { ...finished, title });
    return { add: [{ ...finished, title, id: newId(title ?? type, dashboard), layout: widget?.layout }] };
  }

  function reveal({ add: [added] = [] }: Edit) {
    if (!added) return;
    session.select(added.id);
    requestAnimationFrame(() =>
      root?.querySelector(`[data-oriel-widget="${added.id}"]`)?.scrollIntoView({ block: "nearest" }),
    );
  }

  return (
    <EditorDialog
      {...place}
      label={widget ? "Edit widget" : "New widget"}
      size="large"
      align="center"
      current={current && draftOf(current)}
      onAdopt={(theirs) => setDraft(opened(theirs, catalog))}
      toEdit={isText && !draft.text?.trim() && !title ? undefined : toEdit}
      onSaved={reveal}
    >
      <div className="oriel-canvas-editor">
        <Preview id={current?.id ?? newId("preview", dashboard)} draft={finished} title={title} />
        <div className="oriel-canvas-form">
          <TypePicker
            value={type}
            custom={catalog.customTypes.filter((name) => name === type || Object.hasOwn(components, name))}
            onChange={(chosen) => setDraft(withType(draft, chosen, dataset ?? home))}
          />
          <TextField
            label="Title"
            placeholder={suggestion}
            maxLength={200}
            value={draft.title}
            onChange={(text) => set({ title: text })}
          />
          {isText && (
            <TextArea
              label="Text"
              placeholder="Write in Markdown"
              rows={8}
              maxLength={10_000}
              value={draft.text}
              onChange={(text) => set({ text })}
            />
          )}
          {!isText && query && (catalog.datasets.length > 1 || !dataset) && (
            <Select
              label="Dataset"
              value={query.dataset}
              choices={catalog.datasets.map(({ name, title: label }) => [name, label])}
              onChange={(name) => set({ query: defaultQuery(type, datasetNamed(name) ?? home) })}
            />
          )}
          {!isText && query && dataset && (
            <QueryForm {...{ type, query, dataset }} onChange={(next) => set({ query: next })}>
              <OptionsForm type={type} options={draft.options} onChange={(options) => set({ options })} />
            </QueryForm>
          )}
          <TextField
            label="Description"
            maxLength={1000}
            value={draft.description}
            onChange={(description) => set({ description })}
          />
        </div>
      </div>
    </EditorDialog>
  );
}

export function WidgetEditor(props: WidgetEditorProps) {
  const catalog = useCanvas((state) => state.catalog);
  const home = useCanvas((state) => mainDataset(state.catalog, state.dashboard));
  if (!catalog || !home) return <NoCatalog label="Widget" anchor={props.anchor} onClose={props.onClose} />;
  return <Form {...props} catalog={catalog} home={home} />;
}
