export {
  AutomationSummary as Automation,
  Grant,
  Revision,
  RunView as Run,
  RunSummary,
} from '@tollgate/automations/internal/shapes';
