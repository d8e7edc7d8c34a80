/** What a person who is asked about a call is shown beside its arguments. */
export type ToolPreview =
  | string
  | {
      /** Stands above the diff, if there is one. */
      readonly text?: string;
      /** These two are shown as a diff. One that is left out is empty. */
      readonly before?: string;
      readonly after?: string;
      /** They are a part of something longer, so all their lines are shown, with no numbers. */
      readonly isPart?: boolean;
      /** The arguments that the diff stands for, which then need not be shown again. */
      readonly covers?: readonly string[];
      /**
       * A name for all that the preview rests on besides the arguments, such as a version or a hash.
       * The handler gets it back, and an approver's edit that keeps it does not ask again.
       */
      readonly basis?: string;
    };
