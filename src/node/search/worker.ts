import { offerTasks } from "../pool.ts";
import { searchTasks } from "./tasks.ts";

export default offerTasks(searchTasks);
